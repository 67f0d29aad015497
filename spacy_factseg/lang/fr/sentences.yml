# Words are separated by spaces. Case, accents and the final period do not matter.

# Something always follows these, so their period ends no sentence.
abbreviations: >-
  m mm mme mmes mlle mlles me mes dr dre pr mr mgr hon st ste
  art arts al ali par para paragr ss ch chap sect liv tit vol t p pp no nos n num fasc
  c v vs cf voy ex op cit loc ibid id préc précit spéc not obs comm chron somm concl
  cass civ com soc crim ass plén req bull gaz pal dall rec rev jur trib adm cons consid
  ord décr arr règl réf suppl ann éd coll dir trad let lit ch l r d
  janv févr fév avr juil juill sept oct nov déc av boul bd app apt tél rte env approx

# These often end a sentence. They do when an opener follows, and so do initials and "X...".
final_abbreviations: >-
  etc inc ltée enr cie corp ltd suiv s fr frs h min max proc pén trav

# Words that, capitalised, rarely do anything but open a sentence.
openers: >-
  le la les l' un une ce cet cette ces c' cela ceci celui celle il ils elle elles on nous je j'
  en dans par pour sur selon suivant après avant depuis dès lors lorsque lorsqu' quant au aux
  or mais ainsi donc toutefois cependant néanmoins enfin si s' son sa ses leur aucun aucune
  attendu considérant vu que qu' comme puisque

# After a semicolon, these open the next link of an "Attendu que ...;" chain, even in lower case.
links: attendu considérant vu que qu'

# Capitalised, these open a sentence even after a comma.
recitals: attendu considérant vu que qu'

# In capitals, these open a heading, which is a sentence of its own even in text pasted as one line.
headings: >-
  motifs motivation discussion sur cela ceci analyse examen question questions
  faits exposé rappel contexte procédure prétentions

# A text with many of these is in English, and gets a hint.
english: the of and that to is was with which
