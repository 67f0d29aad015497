# Classes of words that play the same part in any court. The hashed embedder adds a word's class
# to its features, so that what it learns of "soutient" also holds for "allègue".
# Words are separated by spaces. Case and accents do not matter. A final * matches any ending.

court: tribunal cour juge soussigné soussignée commission régie régisseur* formation arbitre comité conseil division chambre juridiction
party: >-
  locataire* locateur* locatrice* bailleur* bailleresse* preneur* demandeur* demanderesse* défendeur*
  défenderesse* appelant* intimé* requérant* plaignant* prestataire* travailleu* employeur* salarié*
  ministre recourant* accusé prévenu* contribuable* fonctionnaire* syndicat partie parties caisse
  banque société assureur mandataire propriétaire* témoin* époux consorts
title: m. mme mme. madame monsieur me maître mlle dr docteur
judge_speaks: je j' me m' mon ma mes moi nous notre nos
claims: >-
  soutient soutiennent soutenait soutenu allègue* allégu* prétend prétendent prétendait prétendu plaide*
  plaidé affirme* invoque* valoir argue* avance reproche* conteste* objecte* rétorque* réplique* oppose*
testifies: >-
  témoigne témoignent témoigné explique* relate* raconte* déclare* mentionne* indique* précise* ajoute*
  expose* décrit rapporte* admet admettent reconnaît reconnaissent nie nient souligne*
requests: demande demandent demandé demandait réclame* sollicite* requiert recherche conclut concluent
procedure: >-
  assigné assignation saisi saisie déposé* interjeté signifié* notifié* introduit* présenté* produit
  produite amendé* convoqué* citer clôture conclusions écritures requête plainte audience
disposed: condamné* débouté* rejeté* accueilli* ordonné* prononcé* confirmé* infirmé* accordé* refusé* conclu jugé retenu estimé statué
weighs: >-
  estime* considère* constate* retient croit convaincu* convainc* satisfait* juger conclure note relève
  apparaît appert ressort résulte découle semble paraît
proof: preuve preuves fardeau prépondéran* probabilité* prouver démontrer établir crédib* vraisemblab* probant* incombe charge
proved: démontre* démontré* établi établie établis établit prouvé* justifie* révèle*
norm: article articles art alinéa al paragraphe disposition* loi code règlement règle règles décret convention charte c.c.q. législateur texte textes
states: prévoit prévoient dispose disposent stipule* édicte* énonce* exige* permet autorise impose lit libellé* définit
precedent: jurisprudence doctrine auteur auteurs principe principes critère* norme enseigne* test csc caf cf qcca qccs qccq canlii rcs
modal: doit doivent dois devons peut peuvent peux saurait sauraient faut convient lieu agit suffit importe appartient
issue: question questions litige trancher déterminer décider savoir examiner ?
therefore: donc conséquent conséquence ainsi partant puisque car
however: or toutefois cependant néanmoins pourtant certes contre
here: espèce occurrence instance présent présente présentes ici
negation: ne n' pas aucun aucune nullement jamais ni rien
conditional: aurait auraient serait seraient devrait pourrait
future: sera seront devra devront aura pourra
past: était étaient avait avaient fut furent
perfect: a ont été
copula: est sont
month: >-
  janvier février mars avril mai juin juillet août septembre octobre novembre décembre
money: $ € euros euro dollars francs chf somme sommes montant
verdict: fondé* recevable irrecevable justifié* raisonnable déraisonnable erreur suffisant* insuffisant*
recital: attendu considérant
rules: >-
  rejette rejetons rejetterais accueille accueillons accueillerais condamne condamnons ordonne ordonnons
  confirme confirmons infirme infirmons déboute déboutons casse annule accorde refuse
joins: réunir réuni* réunion jonction joindre
dissents: dissident* dissidence collègue*
