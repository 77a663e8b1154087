// Seeded damage to JSON text.
export const WRONG_VALUES = [undefined, null, 0, -1, 1e300, '', 'x', true, [], [null], {}];

export const pick = (items, random) => items[Math.floor(random() * items.length)];

/** Every object or list inside a value, with each of its keys. */
export const placesIn = (value) =>
  Object.entries(value && typeof value === 'object' ? value : {}).flatMap(([key, item]) => [
    [value, key],
    ...placesIn(item),
  ]);

/** Now and then cuts the text or puts a NUL in it, and otherwise gives one field a wrong value or none. */
export function mutate(text, random, values = WRONG_VALUES) {
  const at = Math.floor(random() * text.length);
  if (random() < 0.1) return pick([text.slice(0, at), `${text.slice(0, at)}\0${text.slice(at + 1)}`], random);
  const top = { value: JSON.parse(text) };
  const [holder, key] = pick(placesIn(top), random);
  holder[key] = pick(values, random);
  return JSON.stringify(top.value) ?? '';
}
