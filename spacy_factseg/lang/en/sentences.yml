# Words are separated by spaces. Case, accents and the final period do not matter.

# Something always follows these, so their period ends no sentence.
abbreviations: >-
  mr mrs ms messrs dr prof hon honble rev st smt shri sh sri km kum thiru tmt lt col capt maj
  sgt insp supdt supt sr dy asst addl spl ld adv advs
  v vs cf viz ie eg i.e e.g w.e.f r.w u.s
  s ss sec secs sect art arts cl cls r rr reg regs sch sched ch chap pt para paras par sub-s
  p pp vol vols nos ed edn fn ex exh exhs ext exts exb exbt pw pws dw dws p.w d.w p.ws d.ws
  rs re crl cr crim civ cri misc mis appl app petn ref sy dt dtd approx fig
  jan feb mar apr jun jul aug sep sept oct nov dec
  pvt supp suppl cal bom mad guj raj pat ker del kar ori cir ct sup cas rep ind

# These often end a sentence. They do when an opener follows, and so do initials.
final_abbreviations: >-
  etc ltd inc co corp corpn plc bros ors anr al jr j jj cj lj ljj no govt dept distt dist
  assn commr ibid id

# Words that, capitalised, rarely do anything but open a sentence.
openers: >-
  the this that these those it its he his she her they their we our my there here
  in on at by for from to with under after before since as if when while where whether although
  though but however thus therefore hence accordingly consequently further moreover
  nevertheless thereafter subsequently now so such an each both neither no not what according
  being having learned

# After a semicolon, these open the next link of a recital, even in lower case.
links: whereas
