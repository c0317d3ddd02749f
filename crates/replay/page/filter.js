// The words that filter the event list.

/** @param {string} text */
const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/**
 * A test that an event's text has every word. A whole number matches only itself, and after the
 * name of an agent it matches only that agent: "raider 6" does not find "Raider 9 for 27.6".
 * @param {string} query
 * @param {Iterable<string>} names The names that agents have.
 * @returns {(text: string) => boolean}
 */
export function matcher(query, names) {
  const lowered = [...names].map((name) => name.toLowerCase());
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const patterns = words.map((word, at) => {
    if (!/^\d+$/.test(word)) return new RegExp(escape(word));
    const named = lowered.filter((name) => at > 0 && name.includes(words[at - 1]));
    const before = named.length ? `(${named.map(escape).join("|")}) ` : "(?<![\\d.])";
    return new RegExp(`${before}${word}(?!\\.?\\d)`);
  });
  return (text) => patterns.every((pattern) => pattern.test(text.toLowerCase()));
}
