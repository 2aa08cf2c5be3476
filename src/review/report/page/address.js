// Keeps the page's state in the fragment of its address.
/* exported readAddress, addressOf, numbersIn */

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// Empty values are left out.
function addressOf(state) {
  const query = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  return `#${query.toString().replace(/%2F|%2C/g, decodeURIComponent)}`;
}

// The numbers in a value such as "1,2.5", or null unless there are `count` of them.
function numbersIn(value, count) {
  const numbers = value ? value.split(",").map(Number) : [];
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
}
