// A range of a decision's text is [start, end] or [start, end, label]. Lists of them are in order.

// The index of the first item to pass a test that all later ones pass too.
function firstPassing(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

const indexAfter = (ranges, offset) => firstPassing(ranges, ([, end]) => end > offset);

function rangeOver(ranges, [start, end]) {
  const range = ranges[indexAfter(ranges, start)];
  return range?.[0] < end ? range : undefined;
}

function within(ranges, limits) {
  return ranges.flatMap(([start, end, ...label]) =>
    limits
      .filter(([from, to]) => from < end && start < to)
      .map(([from, to]) => [Math.max(start, from), Math.min(end, to), ...label]),
  );
}

const without = (ranges, [start, end]) => [
  ...within(ranges, [[0, start]]),
  ...within(ranges, [[end, Infinity]]),
];

const labelled = (ranges, wanted) =>
  ranges.filter(([, , label]) => label === wanted).map(([start, end]) => [start, end]);

// No white space at either end, and no blank range.
function trimmed(decision, ranges) {
  return ranges.flatMap(([start, end, ...label]) => {
    const text = decision.slice(start, end);
    const [before, after] = [text.trimStart(), text.trimEnd()].map((t) => text.length - t.length);
    return before < text.length ? [[start + before, end - after, ...label]] : [];
  });
}

// One way to write the same labels, however the sentences were cut: trimmed, sorted and joined.
function tidied(decision, ranges) {
  const joined = [];
  for (const range of trimmed(decision, ranges).sort(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && last[2] === range[2] && !decision.slice(last[1], range[0]).trim())
      last[1] = Math.max(last[1], range[1]);
    else joined.push(range);
  }
  return joined;
}
