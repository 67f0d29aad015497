// The language of the interface.
let language, words, percentFormat;

// Rounded down, so that a likely boundary does not read as certain.
const percent = (share) => (share === null ? "–" : percentFormat.format(share));

const dotted = (...phrases) => phrases.filter(Boolean).join(" · ");

// Names that are not ours stay as the user wrote them.
const translated = (names, name) => (Object.hasOwn(names, name) ? names[name] : name);
const fieldName = (name) => translated(words.fieldNames, name);
const roleName = (role) => translated(words.roleNames, role);

function speak(chosen) {
  language = document.documentElement.lang = chosen;
  words = language === "fr" ? FRENCH : ENGLISH;
  percentFormat = new Intl.NumberFormat(language, { style: "percent", roundingMode: "floor" });
  document.title = words.title;
  for (const node of document.querySelectorAll("[data-say]"))
    node.textContent = words[node.dataset.say];
  for (const node of document.querySelectorAll("[data-label]"))
    node.ariaLabel = words[node.dataset.label];
  for (const button of document.querySelectorAll("button[data-label]"))
    button.title = button.ariaLabel;
  byId("search").placeholder = words.search;
  byId("language").lang = language === "fr" ? "en" : "fr";
}
