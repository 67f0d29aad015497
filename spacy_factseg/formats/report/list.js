// The list of decisions: searched, filtered and sorted.
const SLICE_MS = 15;

class DecisionList {
  #decisions;
  #reviews;
  #rows = new Map();
  #current = null;
  #arrangements = 0;
  shown = [];

  constructor(decisions, reviews, open) {
    this.#decisions = decisions;
    this.#reviews = reviews;
    const details = distinctions(decisions);
    for (const decision of decisions) {
      const row = element(
        "button",
        { tabIndex: -1, title: decision.source },
        element("span", { className: "name" }, titleOf(decision)),
        element("span"),
        element("span", { className: "detail" }, details.get(decision) ?? ""),
        element("span", { className: "excerpt" }),
      );
      row.addEventListener("click", () => open(decision));
      this.#rows.set(decision, element("li", {}, row).firstChild);
    }
  }

  // Reviewing a decision does not arrange the list again: rows would jump under the reader's hand.
  // A long search pauses so that typing goes on, and gives way to the next one.
  async arrange(query, delay) {
    const turn = ++this.#arrangements;
    const isOvertaken = async (milliseconds) => {
      await new Promise((resume) => setTimeout(resume, milliseconds));
      return turn !== this.#arrangements;
    };
    byId("list").ariaBusy = "true";
    if (delay && (await isOvertaken(delay))) return;
    const passes = {
      all: () => true,
      unreviewed: (decision) => !this.#reviews.status(decision),
      reviewed: (decision) => this.#reviews.status(decision),
      conflicts: (decision) => this.#reviews.status(decision) === "conflict",
      factless: (decision) => !this.#reviews.labels(decision).facts.length,
    }[byId("filter").value];
    const found = new Map();
    let pause = performance.now() + SLICE_MS;
    for (const decision of this.#decisions.filter(passes)) {
      const excerpt = query.excerpt(decision, this.#reviews.labels(decision));
      if (excerpt !== null) found.set(decision, marked(excerpt, query.stretches(excerpt)));
      if (performance.now() < pause) continue;
      if (await isOvertaken(0)) return;
      pause = performance.now() + SLICE_MS;
    }
    this.#show(found);
  }

  #show(excerpts) {
    this.shown = [...excerpts.keys()];
    const sign = { rising: 1, falling: -1 }[byId("order").value];
    const rank = ({ score }) => (score === null ? 2 : sign * score);
    if (sign) this.shown.sort((a, b) => rank(a) - rank(b));
    fill(
      byId("list"),
      this.shown.map((decision) => {
        const row = this.#rows.get(decision);
        row.lastChild.replaceChildren(...excerpts.get(decision));
        return row.parentNode;
      }),
    );
    byId("list").ariaBusy = "false";
    byId("count").textContent = words.count(this.shown.length);
    this.#offerTabStop();
  }

  // Copies of one text share a review. With no key, every row is labelled.
  label(key) {
    for (const [decision, row] of this.#rows) {
      if (key && key !== decision.key) continue;
      const { model, score, unsure } = decision;
      const status = this.#reviews.status(decision);
      const estimate = model.facts.length
        ? percent(score)
        : dotted(words.noFacts, unsure && percent(score));
      row.children[1].className = status ?? (unsure ? "unsure" : "score");
      row.children[1].textContent = words[status] ?? estimate;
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
