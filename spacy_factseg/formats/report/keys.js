// The keyboard. No letter is a shortcut: letters go to the search, wherever they are typed, and
// so does whatever follows them. Keys count as what they type, since "é" is on a French "2".
const OPENS_A_SEARCH = /^([\p{L}"«]|Dead)$/u;
const TAKES_TYPING = "#search, select";

function shortcutOf({ key, ctrlKey, metaKey, shiftKey }) {
  if (!ctrlKey && !metaKey) return shiftKey && key.startsWith("Arrow") ? "" : key;
  return `Control+${shiftKey ? "Shift+" : ""}${key.length === 1 ? key.toUpperCase() : key}`;
}

function buttonFor(shortcut) {
  return Array.from(document.querySelectorAll("[aria-keyshortcuts]")).find(
    (node) => node.getAttribute("aria-keyshortcuts") === shortcut && !node.closest("[hidden]"),
  );
}

function stepInList(step) {
  openDecision(
    list.neighbour(step) ?? (list.shown.includes(reader.decision) ? null : list.shown[0]),
  );
  list.focus();
}

// The focus must not stay on Confirm, where a space would confirm the next decision.
function pressByKey(button) {
  if (document.activeElement.matches("#reader button")) reader.focus();
  button.click();
}

// Tells whether the key was a command.
function obey(event) {
  const { target, shiftKey } = event;
  const shortcut = shortcutOf(event);
  const step = { ArrowUp: -1, ArrowDown: 1 }[shortcut];
  if (shortcut === "Enter" && !target.matches("button, select")) stepMatch(shiftKey ? -1 : 1);
  else if (target.matches(TAKES_TYPING)) return false;
  else if (step && target.closest("#list")) stepInList(step);
  else if (step) reader.step(step);
  else if (buttonFor(shortcut)) pressByKey(buttonFor(shortcut));
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (!reader.decision || event.altKey || event.isComposing) return;
  if (document.querySelector(":popover-open")) return;
  if (obey(event)) event.preventDefault();
  else if (OPENS_A_SEARCH.test(shortcutOf(event)) && !event.target.matches(TAKES_TYPING)) {
    showList(true);
    byId("search").focus();
    byId("search").select();
  }
});
