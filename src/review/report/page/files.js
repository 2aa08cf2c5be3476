// Loads the files beside the page. A page on file:// may not fetch, so an entry's details are a script.
/* exported fileAddress, loadImage, loadDetails */

function fileAddress(name) {
  return `tmrender-images/${name}`;
}

function loadInto(element, name) {
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error(fileAddress(name)));
    element.src = fileAddress(name);
  });
}

// A bitmap stays decoded, however often it is drawn. The caller closes it.
async function loadImage(name) {
  const image = new Image();
  await loadInto(image, name);
  return createImageBitmap(image).catch(() => Promise.reject(new Error(fileAddress(name))));
}

// Each file of details is one call of this.
window.tmrenderDetails = (details) => {
  document.currentScript.details = details;
};

async function loadDetails(name) {
  const script = document.createElement("script");
  const loading = loadInto(script, name);
  document.head.append(script);
  await loading.finally(() => script.remove());
  if (!script.details) throw new Error(fileAddress(name));
  return script.details;
}
