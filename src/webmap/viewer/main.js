// Starts whichever page this is. It comes last in the script.
/* global byId, MapPage, startIndexPage */

const pageData = JSON.parse(byId("data").textContent);
if (byId("map")) new MapPage(pageData).start();
else startIndexPage(pageData);
