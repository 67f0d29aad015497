// The strip: one bar a sentence, as tall as its probability of being facts.
const strip = {
  draw({ sentences }, parts) {
    const width = sentences.length > 200 ? 1 : 0.86;
    const shapes = parts.flatMap(({ label, from, to }) => {
      const bars = sentences
        .slice(from, to)
        .map(([, , p], n) => `M${from + n},100v${-2 - 98 * p}h${width}V100z`);
      return [
        shape("rect", { class: label, x: from, width: to - from, height: 100 }),
        shape("path", { class: label, d: bars.join("") }),
      ];
    });
    byId("strip").setAttribute("viewBox", `0 0 ${sentences.length || 1} 100`);
    fill(byId("bars"), shapes);
    const keys = [...new Set(parts.map(({ label }) => label))].map((label) =>
      element("span", { className: label }, words[label]),
    );
    if (byId("text").querySelector(".resumed"))
      keys.push(element("span", { className: "resumed" }, words.resumed));
    fill(byId("legend"), keys);
  },

  // Ticks keep their width on screen, so that they show in the longest decision.
  tick(id, numbers) {
    byId(id).setAttribute("d", [...new Set(numbers)].map((n) => `M${n + 0.5},0v45`).join(""));
  },

  point(number) {
    byId("cursor").setAttribute("x", number ?? 0);
    byId("cursor").setAttribute("width", number === null ? 0 : 1);
  },

  sentenceAt(clientX, { sentences }) {
    const { left, width } = byId("strip").getBoundingClientRect();
    return Math.floor(((clientX - left) / width) * sentences.length);
  },
};
