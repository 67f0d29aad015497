const WORDING = {
  fr: {
    title: "Les faits des décisions",
    otherLanguage: "English",
    download: "Télécharger les corrections",
    progress: (done, all) => `Décisions vérifiées\u00a0: ${done} sur ${all}`,
    pending: (count) => `${count} à télécharger`,
    unkept:
      "Ce navigateur ne conserve pas vos corrections. Téléchargez-les avant de fermer la page.",
    decisions: "Décisions",
    search: "Chercher un nom ou un mot",
    order: "Ordre",
    rising: "Les moins sûres",
    falling: "Les plus sûres",
    files: "Ordre des fichiers",
    filter: "Afficher",
    all: "Toutes",
    unreviewed: "À vérifier",
    reviewed: "Vérifiées",
    factless: "Sans faits",
    count: (count) => `Décisions affichées\u00a0: ${count}`,
    empty: "Ce rapport ne contient aucune décision.",
    confidence: (percent) => `Confiance\u00a0: ${percent}`,
    noFacts: "Sans faits",
    unsure: "Incertaine",
    pages: (range) => `faits\u00a0: p.\u00a0${range}`,
    confirmed: "Confirmée",
    corrected: "Corrigée",
    confirm: "Confirmer",
    markNoFacts: "Aucun fait",
    undo: "Annuler",
    reset: "Réinitialiser",
    copy: "Copier les faits",
    copied: "Les faits sont copiés.",
    notCopied: "Le navigateur a refusé la copie.",
    previous: "Précédente",
    next: "Suivante",
    strip: "Probabilité que chaque phrase relève des faits",
    boundaries: "Déplacer une limite",
    hint: "Cliquez sur une phrase pour y placer une limite.",
    sentence: (number, percent) => `Phrase ${number} · faits\u00a0: ${percent}`,
    factsStart: "Début des faits",
    factsEnd: "Fin des faits",
    rulingStart: "Début du dispositif",
    annexStart: "Début de l’annexe",
    earlier: (section) => `${section}\u00a0: commencer une phrase plus tôt`,
    later: (section) => `${section}\u00a0: commencer une phrase plus tard`,
    factsRange: (ranges) => `Faits\u00a0: phrases ${ranges}`,
    HEADER: "En-tête",
    FACTS: "Faits",
    ANALYSIS: "Analyse",
    RULING: "Dispositif",
    ANNEX: "Annexe",
    OTHER: "Texte sans sections",
    resumed: "Reprise des faits",
    help: "Aide",
    helpCorrect:
      "Un modèle a découpé ces décisions et peut se tromper. Pour corriger, cliquez sur une phrase, puis sur la limite à y placer. Les flèches d’un titre de section le déplacent d’une phrase. Si le découpage est juste, confirmez-le. «\u00a0Réinitialiser\u00a0» revient au découpage du modèle.",
    helpConfidence:
      "La confiance est la probabilité, selon le modèle, que les faits finissent à une phrase près de la limite qu’il propose.",
    helpKeep:
      "Vos corrections restent dans ce navigateur, pas dans ce fichier. Téléchargez-les pour les garder, les transmettre ou adapter le modèle (factseg adapt). Rien n’est envoyé sur Internet.",
    keysSentence: "Phrase précédente, suivante",
    keysDecision: "Décision précédente, suivante",
    close: "Fermer",
  },
  en: {
    title: "The facts of the decisions",
    otherLanguage: "Français",
    download: "Download corrections",
    progress: (done, all) => `Decisions reviewed: ${done} of ${all}`,
    pending: (count) => `${count} to download`,
    unkept:
      "This browser is not keeping your corrections. Download them before you close the page.",
    decisions: "Decisions",
    search: "Search for a name or a word",
    order: "Order",
    rising: "Least sure first",
    falling: "Most sure first",
    files: "File order",
    filter: "Show",
    all: "All",
    unreviewed: "To review",
    reviewed: "Reviewed",
    factless: "No facts",
    count: (count) => `Decisions shown: ${count}`,
    empty: "This report holds no decision.",
    confidence: (percent) => `Confidence: ${percent}`,
    noFacts: "No facts",
    unsure: "Unsure",
    pages: (range) => `facts: p.\u00a0${range}`,
    confirmed: "Confirmed",
    corrected: "Corrected",
    confirm: "Confirm",
    markNoFacts: "No facts",
    undo: "Undo",
    reset: "Reset",
    copy: "Copy the facts",
    copied: "The facts are copied.",
    notCopied: "The browser refused to copy.",
    previous: "Previous",
    next: "Next",
    strip: "Probability that each sentence is part of the facts",
    boundaries: "Move a boundary",
    hint: "Click a sentence to place a boundary there.",
    sentence: (number, percent) => `Sentence ${number} · facts: ${percent}`,
    factsStart: "Facts start here",
    factsEnd: "Facts end here",
    rulingStart: "Ruling starts here",
    annexStart: "Annex starts here",
    earlier: (section) => `${section}: start one sentence earlier`,
    later: (section) => `${section}: start one sentence later`,
    factsRange: (ranges) => `Facts: sentences ${ranges}`,
    HEADER: "Header",
    FACTS: "Facts",
    ANALYSIS: "Analysis",
    RULING: "Ruling",
    ANNEX: "Annex",
    OTHER: "Text without sections",
    resumed: "Facts resumed",
    help: "Help",
    helpCorrect:
      "A model divided these decisions, and it can be wrong. To correct it, click a sentence, then the boundary to place there. The arrows of a section title move it by one sentence. If the division is right, confirm it. “Reset” returns to the model’s division.",
    helpConfidence:
      "Confidence is the model’s probability that the facts end within one sentence of the boundary it proposes.",
    helpKeep:
      "Your corrections stay in this browser, not in this file. Download them to keep them, pass them on or adapt the model (factseg adapt). Nothing is sent over the Internet.",
    keysSentence: "Previous, next sentence",
    keysDecision: "Previous, next decision",
    close: "Close",
  },
};

let language, words, percentFormat;

// Rounded down, so that a likely boundary does not read as certain.
const percent = (share) => (share === null ? "–" : percentFormat.format(share));

function speak(chosen) {
  language = document.documentElement.lang = chosen;
  words = WORDING[language];
  percentFormat = new Intl.NumberFormat(language, { style: "percent", roundingMode: "floor" });
  document.title = words.title;
  for (const node of document.querySelectorAll("[data-say]"))
    node.textContent = words[node.dataset.say];
  for (const node of document.querySelectorAll("[data-label]"))
    node.ariaLabel = words[node.dataset.label];
  byId("search").placeholder = words.search;
  byId("language").lang = language === "fr" ? "en" : "fr";
}
