// The list of decisions: searched, filtered and sorted.
function folded(text) {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/’/g, "'")
    .replace(/\s+/g, " ")
    .toLowerCase();
}

class DecisionList {
  #decisions;
  #reviews;
  #rows = new Map();
  #current = null;
  shown = [];

  constructor(decisions, reviews, open) {
    this.#decisions = decisions;
    this.#reviews = reviews;
    for (const decision of decisions) {
      const name = element("span", { className: "name" }, decision.id);
      const row = element(
        "button",
        { tabIndex: -1, title: decision.source },
        name,
        element("span"),
      );
      row.addEventListener("click", () => open(decision));
      this.#rows.set(decision, element("li", {}, row).firstChild);
    }
  }

  // Reviewing a decision does not arrange the list again: rows would jump under the reader's hand.
  arrange() {
    const query = folded(byId("search").value).trim();
    const passes = {
      all: () => true,
      unreviewed: (decision) => !this.#reviews.status(decision),
      reviewed: (decision) => this.#reviews.status(decision),
      factless: (decision) => !hasFacts(decision, this.#reviews.bounds(decision)),
    }[byId("filter").value];
    const matches = (decision) => {
      const { id, source, fields, passages } = decision;
      decision.searched ??= folded(
        [id, source, ...fields.map(([, value]) => value), passages.join("")].join(" "),
      );
      return decision.searched.includes(query);
    };
    this.shown = this.#decisions.filter(
      (decision) => passes(decision) && (!query || matches(decision)),
    );
    const sign = { rising: 1, falling: -1 }[byId("order").value];
    const rank = ({ score }) => (score === null ? 2 : sign * score);
    if (sign) this.shown.sort((a, b) => rank(a) - rank(b));
    fill(
      byId("list"),
      this.shown.map((decision) => this.#rows.get(decision).parentNode),
    );
    byId("count").textContent = words.count(this.shown.length);
    this.#offerTabStop();
  }

  // Copies of one decision share a review. With no key, every row is labelled.
  label(key) {
    for (const [decision, row] of this.#rows) {
      if (key && key !== decision.key) continue;
      const status = this.#reviews.status(decision);
      row.lastChild.className = status ?? (decision.unsure ? "unsure" : "score");
      row.lastChild.textContent =
        words[status] ??
        (hasFacts(decision, decision.bounds) ? percent(decision.score) : words.noFacts);
    }
  }

  highlight(decision) {
    this.#rows.get(this.#current)?.removeAttribute("aria-current");
    this.#current = decision;
    this.#rows.get(decision).ariaCurrent = "true";
    this.#rows.get(decision).scrollIntoView({ block: "nearest" });
    this.#offerTabStop();
  }

  neighbour(step) {
    return this.shown[this.shown.indexOf(this.#current) + step];
  }

  focus() {
    this.#rows.get(this.#current).focus();
  }

  // One stop for the Tab key, however long the list.
  #offerTabStop() {
    for (const row of byId("list").querySelectorAll('[tabindex="0"]')) row.tabIndex = -1;
    const stop = this.#rows.get(this.shown.includes(this.#current) ? this.#current : this.shown[0]);
    if (stop) stop.tabIndex = 0;
  }
}
