# A sentence with a word of each list joins cases, as Québec says it. Case and accents do not matter.
joins: réunir réunit réunis réunies réunion
cases: dossiers demandes affaires causes instances recours procédures
