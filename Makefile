# `make` builds build/tmrender and installs nothing. `scripts/test` runs the tests.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
# Where DejaVuSans.ttf and its three other styles are. They are built into the program.
DEJAVU_DIR ?= /usr/share/fonts/truetype/dejavu
# Where leaflet.min.js and leaflet.css are. They are built in too, for the viewer of pyramids.
LEAFLET_DIR ?= /usr/share/javascript/leaflet

# Each library as its pkg-config name and its Debian package.
LINKED := libxml-2.0:libxml2-dev yajl:libyajl-dev libpcre2-8:libpcre2-dev libisal:libisal-dev \
	libdeflate:libdeflate-dev zlib:zlib1g-dev libzstd:libzstd-dev libwebp:libwebp-dev \
	libpng:libpng-dev cgif:libcgif-dev
# Only their headers are used here: stb is compiled in, and the others are loaded on demand.
UNLINKED := stb:libstb-dev freetype2:libfreetype-dev raqm:libraqm-dev fontconfig:libfontconfig-dev
EMBEDDED := $(addprefix $(DEJAVU_DIR)/,\
	DejaVuSans.ttf:fonts-dejavu-core DejaVuSans-Bold.ttf:fonts-dejavu-core \
	DejaVuSans-Oblique.ttf:fonts-dejavu-extra DejaVuSans-BoldOblique.ttf:fonts-dejavu-extra) \
	$(addprefix $(LEAFLET_DIR)/,leaflet.min.js:libjs-leaflet leaflet.css:libjs-leaflet)
TEST_LIBRARIES := cmocka

names = $(foreach pair,$(1),$(firstword $(subst :, ,$(pair))))
packages = $(foreach pair,$(1),$(lastword $(subst :, ,$(pair))))

LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,\
	$(shell $(PKG_CONFIG) --cflags $(call names,$(LINKED) $(UNLINKED)) 2>/dev/null))
LIBRARIES := $(shell $(PKG_CONFIG) --libs $(call names,$(LINKED)) 2>/dev/null) -ldl -lm

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wvla
# Pixels must not depend on the processor, so no multiplication is fused with an addition.
PROJECT_CFLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DDEJAVU_DIR='"$(DEJAVU_DIR)"' \
	-DLEAFLET_DIR='"$(LEAFLET_DIR)"' -Isrc $(LIBRARY_CFLAGS) -pthread -ffp-contract=off -fno-math-errno $(WARNINGS)

SOURCES := $(wildcard src/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CORE_OBJECTS := $(filter-out $(BUILD)/src/cli/%,$(OBJECTS))
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))

.PHONY: all unit-tests install uninstall clean check-packages print-packages print-cflags
.DELETE_ON_ERROR:

all: $(BUILD)/tmrender
unit-tests: $(BUILD)/unit-tests

$(BUILD)/tmrender: $(OBJECTS)
	$(CC) $(CFLAGS) -pthread $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(BUILD)/unit-tests: $(TEST_OBJECTS) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) -pthread $(LDFLAGS) -o $@ $^ $(LIBRARIES) \
		$(shell $(PKG_CONFIG) --libs $(TEST_LIBRARIES)) $(LDLIBS)

$(BUILD)/%.o: %.c Makefile | check-packages
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The pages' own parts, which EMBED() builds in.
$(filter $(BUILD)/src/pages/%,$(OBJECTS)): $(wildcard $(addprefix src/pages/*.,html css js))

# stb lets signed arithmetic wrap.
$(BUILD)/src/image/stb.o: PROJECT_CFLAGS += -fwrapv

check-packages:
	@missing=; \
	command -v $(PKG_CONFIG) >/dev/null || missing=" pkg-config"; \
	for pair in $(LINKED) $(UNLINKED); do \
		$(PKG_CONFIG) --exists "$${pair%:*}" 2>/dev/null || missing="$$missing $${pair#*:}"; \
	done; \
	for pair in $(EMBEDDED); do \
		test -f "$${pair%:*}" || missing="$${missing% $${pair#*:}} $${pair#*:}"; \
	done; \
	test -z "$$missing" || { \
		echo "Missing packages (by their Debian names):$$missing" >&2; \
		echo "Install them, or run scripts/quickstart." >&2; \
		exit 1; \
	}

print-packages:
	@echo pkg-config $(sort $(call packages,$(LINKED) $(UNLINKED) $(EMBEDDED)))

print-cflags:
	@printf '%s\n' $(PROJECT_CFLAGS)

install: $(BUILD)/tmrender
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share/man/man1"
	install -m 755 $(BUILD)/tmrender "$(DESTDIR)$(PREFIX)/bin/tmrender"
	install -m 644 man/tmrender.1 "$(DESTDIR)$(PREFIX)/share/man/man1/tmrender.1"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/tmrender" "$(DESTDIR)$(PREFIX)/share/man/man1/tmrender.1"

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)
-include tests/fuzz/fuzz.mk
