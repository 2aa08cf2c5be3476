// The entry that is open: its heading and facts, and the loading of its pictures and changes.
/* global ChangeTables, Stage, addElement, factsOf, fileAddress, loadData, loadPictures, select, sideNames */
/* exported EntryPanel */

// These kinds have no new picture, and so store the old one.
const KINDS_SHOWING_BEFORE = ["removed", "broken", "unclaimed", "pruned"];

// The picture is a file, or else a mosaic.
function hasPicture(entry) {
  return Boolean(entry.picture || entry.mosaics);
}

class EntryPanel {
  constructor(report, onChange) {
    this.names = sideNames(report.command);
    this.isTolerant = report.tolerant;
    this.sheets = report.sheets;
    this.openings = 0; // It tells a slow load that another entry has been opened since.
    this.tables = new ChangeTables(this.names, (box) => {
      this.stage.goTo(box);
      select("#pictures").scrollIntoView({ block: "nearest" });
    });
    this.stage = new Stage(this.names, () => {
      this.tables.markWithin(this.stage.target);
      onChange();
    });
  }

  // `place` is the state in the address.
  async open(entry, place) {
    const opening = ++this.openings;
    this.stage.clear();
    this.tables.show({});
    this.describe(entry);
    select("main").setAttribute("aria-busy", true);
    try {
      await this.load(entry, place, () => opening === this.openings);
    } catch (error) {
      if (opening === this.openings) this.showFailure(error);
    }
    if (opening === this.openings) select("main").setAttribute("aria-busy", false);
  }

  async load(entry, place, isWanted) {
    const [details, mosaics] = await Promise.all(
      [entry.details, entry.mosaics].map((name) => (name ? loadData(name) : {})));
    if (!isWanted()) return;
    this.tables.show(details);
    if (!hasPicture(entry)) return;
    const pictures = await loadPictures(entry, mosaics, this.sheets);
    if (!isWanted()) {
      pictures.close();
      return;
    }
    this.stage.show(pictures, details, entry.box, this.storedSide(entry));
    this.stage.restorePlace(place);
  }

  storedSide(entry) {
    return KINDS_SHOWING_BEFORE.includes(entry.change) ? this.names.before : this.names.after;
  }

  describe(entry) {
    Object.assign(select("#kind"), { className: `kind ${entry.change}`, textContent: entry.change });
    select("#path").textContent = entry.path;
    const facts = factsOf(entry);
    if (this.isTolerant && entry.pixels) facts.push("Differences within the tolerance are not shown");
    select("#facts").replaceChildren();
    addElement(select("#facts"), "p", "name", facts.join(" \u00b7 "));
    const messageClass = entry.change === "broken" ? "name error" : "name";
    if (entry.message) addElement(select("#facts"), "p", messageClass, entry.message);
    select("main").classList.toggle("same-picture", entry.pixels === 0);
    select("#failure").hidden = true;
    select("#pictures").hidden = !hasPicture(entry);
    select("#file").hidden = !entry.picture;
    if (!entry.picture) return;
    select("#file").href = fileAddress(entry.picture);
    select("#file").textContent = `${this.storedSide(entry)}, as a file`;
  }

  showFailure(error) {
    select("#pictures").hidden = true;
    select("#failure").hidden = false;
    select("#failure").textContent = `Cannot show ${error.message}. The file is missing, a newer report has ` +
      "replaced this one, or the picture is too large for this browser.";
  }
}
