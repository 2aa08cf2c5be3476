previews/field.png: maps/field.tmx \
  maps/tiles.tsx \
  maps/tiles.png
maps/field.tmx:
maps/tiles.tsx:
maps/tiles.png:
