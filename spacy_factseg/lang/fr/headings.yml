# A heading is one of these phrases, with any number of `qualifiers` around it.
# Case, accents, numbering, punctuation and spacing do not matter.

# Opens the facts.
facts:
  - faits
  - fait constant
  - en fait
  - exposé
  - exposés des faits
  - exposé du litige
  - rappel des faits
  - résumé des faits
  - résumé du litige
  - objet du litige
  - origine du litige
  - cadre du litige
  - éléments du litige
  - données du litige
  - circonstances
  - contexte
  - mise en contexte
  - historique
  - chronologie
  - trame factuelle
  - allégations
  - aperçu des faits
  - sommaire des faits
  - énoncé des faits

# Opens the facts only when no heading above does.
overview:
  - aperçu
  - introduction
  - survol
  - vue d'ensemble
  - objet de la contestation
  - nature de l'affaire

# Ends the facts, unless they have yet to begin.
issues:
  - question en litige
  - questions en litige
  - questions en litiges
  - point en litige
  - points en litige
  - question à trancher
  - questions à trancher
  - questions soulevées
  - droit
  - droit applicable
  - cadre juridique
  - cadre législatif
  - cadre légal
  - dispositions législatives
  - dispositions pertinentes
  - législation
  - principes juridiques
  - norme de contrôle
  - principes applicables

# Ends the facts.
analysis:
  - motifs
  - motif de la décision
  - motivation
  - exposé des motifs
  - sur ce
  - sur quoi
  - sur quoi nous
  - cela étant exposé
  - ceci étant exposé
  - cela exposé
  - ceci exposé
  - discussion
  - analyse
  - en droit
  - considérant en droit
  - examen du moyen
  - examen des moyens

# Ends the facts when nothing else does, if it lies between a facts heading and the ruling.
decision:
  - décision

# Opens the ruling. It may run on into its sentence.
ruling:
  - par ces motifs
  - pour ces motifs
  - pour tous ces motifs
  - en conséquence la cour

# Opens the ruling if it follows the analysis. Elsewhere it is a title.
orders:
  - ordonnance
  - ordonnances
  - jugement
  - dispositif

# Opens a dissent. The judge's name may follow.
dissent:
  - motifs dissidents
  - motifs de dissidence
  - motifs minoritaires
  - opinion dissidente
  - opinion minoritaire
  - dissidence

annex:
  - moyen annexé au présent arrêt
  - moyens annexés au présent arrêt
  - annexe
  - notes de bas de page
  - avocats inscrits au dossier

# Marks no boundary, but is removed with the other headings.
other:
  - procédure
  - rappel de la procédure
  - prétentions
  - moyens
  - demandes
  - arguments
  - position des parties
  - positions des parties
  - observations
  - dires des parties
  - thèses des parties
  - décision contestée
  - décision faisant l'objet du contrôle
  - preuve
  - conclusion
  - énoncé du moyen
  - réponse de la cour

# May come before a phrase.
articles: [le, la, les, "l'"]

# May come after one, as in "Faits, procédure et prétentions des parties".
qualifiers: >-
  et de du des d' la le les l' en faits procédure procédures prétentions prétention moyens
  parties demandes litige affaire cause instance appel antérieure constants pertinents pertinent
  pertinentes essentiels factuel procédural général succinct sommaire résumé rappel exposé objet
  preuve arguments applicable applicables décision arrêt jugement ordonnance cour tribunal
  à cette ma sont suivants allégués dossier norme contrôle conseil
  recours respectives éléments après avoir délibéré juge référés motifs discussion analyse constatations conclusions conclusion
