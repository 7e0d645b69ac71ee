// Finds elements with their types checked. Every page loads it first, and other scripts use it as `Dom`.

/**
 * Returns the value if it is of the given class, and throws otherwise.
 * @template T
 * @param {unknown} value
 * @param {new () => T} type
 * @returns {T}
 */
function as(value, type) {
  if (value instanceof type) return value;
  throw new TypeError(`Expected ${type.name}, found ${value}`);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/**
 * The first match, or null.
 * @param {string} selector
 * @param {ParentNode} within
 */
function find(selector, within = document) {
  const element = within.querySelector(selector);
  return element && as(element, HTMLElement);
}

/**
 * The first match, which the page must have.
 * @param {string} selector
 * @param {ParentNode} within
 */
function get(selector, within = document) {
  const element = find(selector, within);
  if (!element) throw new Error(`Nothing matches ${selector}`);
  return element;
}

/**
 * Like `get`, for an `<input>`.
 * @param {string} selector
 * @param {ParentNode} within
 */
function input(selector, within = document) {
  return as(get(selector, within), HTMLInputElement);
}

/**
 * The target itself or its nearest ancestor that matches, or null.
 * @param {EventTarget | null} target
 * @param {string} selector
 */
function closest(target, selector) {
  const element = target instanceof Element && target.closest(selector);
  return element instanceof HTMLElement ? element : null;
}

/**
 * A `data-` attribute, which the element must have.
 * @param {HTMLElement} element
 * @param {string} name
 */
function data(element, name) {
  const value = element.dataset[name];
  if (value === undefined) throw new Error(`<${element.localName}> has no dataset.${name}`);
  return value;
}

export const Dom = { all, as, closest, data, find, get, input };
window.Dom = Dom;
