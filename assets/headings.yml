# Your court's heading phrases, added to those of spacy_factseg/lang/fr/headings.yml.
facts: []
analysis: []
