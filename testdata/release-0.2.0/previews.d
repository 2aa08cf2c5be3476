previews/field.png: maps/field.tmx \
  maps/tiles.tsx \
  maps/tiles.png
previews/pond.png: maps/pond.tmx \
  maps/tiles.tsx \
  maps/tiles.png
maps/field.tmx:
maps/tiles.tsx:
maps/tiles.png:
maps/pond.tmx:
