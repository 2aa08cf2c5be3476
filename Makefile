# `make` builds build/tmrender and `make check` tests it. Neither installs anything.

VERSION := 0.2.0

PREFIX ?= /usr/local
ZSH_COMPLETION_DIR ?= $(PREFIX)/share/zsh/site-functions
BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
# Where DejaVuSans.ttf and its three other styles are. They are built into the program.
DEJAVU_DIR ?= /usr/share/fonts/truetype/dejavu
# Where leaflet.min.js and leaflet.css are. They are built in too, for the viewer of pyramids.
LEAFLET_DIR ?= /usr/share/javascript/leaflet
# Their licences, which are installed with the program.
DEJAVU_LICENSE ?= /usr/share/doc/fonts-dejavu-core/copyright
LEAFLET_LICENSE ?= /usr/share/doc/libjs-leaflet/copyright

# Each library as its pkg-config name and its Debian package.
LINKED := libxml-2.0:libxml2-dev yajl:libyajl-dev libpcre2-8:libpcre2-dev \
	libdeflate:libdeflate-dev zlib:zlib1g-dev libzstd:libzstd-dev libwebp:libwebp-dev \
	libwebpdemux:libwebp-dev libutf8proc:libutf8proc-dev libpng:libpng-dev libjpeg:libjpeg-dev
# giflib has no pkg-config file on Debian 12, so it is found by its header.
GIFLIB := gif_lib.h:libgif-dev
# Only their headers are used here: stb and xxHash are compiled in, and the others are loaded on demand.
UNLINKED := stb:libstb-dev libxxhash:libxxhash-dev \
	freetype2:libfreetype-dev raqm:libraqm-dev fontconfig:libfontconfig-dev
EMBEDDED := $(addprefix $(DEJAVU_DIR)/,\
	DejaVuSans.ttf:fonts-dejavu-core DejaVuSans-Bold.ttf:fonts-dejavu-core \
	DejaVuSans-Oblique.ttf:fonts-dejavu-extra DejaVuSans-BoldOblique.ttf:fonts-dejavu-extra) \
	$(addprefix $(LEAFLET_DIR)/,leaflet.min.js:libjs-leaflet leaflet.css:libjs-leaflet)
TEST_LIBRARIES := cmocka

names = $(foreach pair,$(1),$(firstword $(subst :, ,$(pair))))
packages = $(foreach pair,$(1),$(lastword $(subst :, ,$(pair))))

LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,\
	$(shell $(PKG_CONFIG) --cflags $(call names,$(LINKED) $(UNLINKED)) 2>/dev/null))
LIBRARIES := $(shell $(PKG_CONFIG) --libs $(call names,$(LINKED)) 2>/dev/null) -lgif -ldl -lm

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wvla
# Pixels must not depend on the processor, so no multiplication is fused with an addition.
# Symbols are hidden so that none takes the place of a library's own of the same name.
PROJECT_CFLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DDEJAVU_DIR='"$(DEJAVU_DIR)"' \
	-DLEAFLET_DIR='"$(LEAFLET_DIR)"' -DTMRENDER_VERSION='"$(VERSION)"' -Isrc $(LIBRARY_CFLAGS) \
	-pthread -ffp-contract=off -fno-math-errno -fvisibility=hidden $(WARNINGS)

# These come before the caller's flags, which can therefore undo them.
HARDENING_CFLAGS := -fPIE -fstack-protector-strong -fstack-clash-protection
HARDENING_LDFLAGS := -pie -Wl,-z,relro,-z,now,-z,noexecstack
# Fortifying needs the optimiser and hides calls from the sanitizers. A level that the caller or
# the compiler has chosen stands.
MACROS := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E - </dev/null 2>/dev/null)
ifeq ($(filter __OPTIMIZE__ _FORTIFY_SOURCE -fsanitize=%,$(MACROS) $(CFLAGS)),__OPTIMIZE__)
HARDENING_CFLAGS += -D_FORTIFY_SOURCE=2
endif

SOURCES := $(wildcard src/*/*.c src/*/*/*.c src/*/*/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CORE_OBJECTS := $(filter-out $(BUILD)/src/cli/% $(BUILD)/src/batch/% %/allocator.o,$(OBJECTS))
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))

.PHONY: all check unit-tests fault-libraries install uninstall dist deb clean check-packages \
	print-packages print-cflags
.DELETE_ON_ERROR:

all: $(BUILD)/tmrender $(BUILD)/tmrender.1
unit-tests: $(BUILD)/unit-tests
fault-libraries: $(BUILD)/fail_allocations.so $(BUILD)/fail_calls.so

$(BUILD)/tmrender: $(OBJECTS)
	$(CC) $(CFLAGS) -pthread $(HARDENING_LDFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(BUILD)/unit-tests: $(TEST_OBJECTS) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) -pthread $(HARDENING_LDFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) \
		$(shell $(PKG_CONFIG) --libs $(TEST_LIBRARIES)) $(LDLIBS)

$(BUILD)/%.o: %.c Makefile | check-packages
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(PROJECT_CFLAGS) $(HARDENING_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Preloaded by tests, so the program's flags, with their sanitizers, do not apply.
$(BUILD)/fail_%.so: tests/faults/fail_%.c tests/faults/countdown.h Makefile
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) -fvisibility=default -shared -fPIC -o $@ $< -ldl

# The pages' own parts, which EMBED() builds in.
page_parts = $(wildcard $(addprefix $(1)/*.,html css js))
$(BUILD)/src/review/report/report_page.o: $(call page_parts,src/review/report/page)
$(BUILD)/src/webmap/viewer.o: $(call page_parts,src/webmap)

# stb lets signed arithmetic wrap.
$(BUILD)/src/codec/stb.o: PROJECT_CFLAGS += -fwrapv

# With QUICK=0, the tests that need browsers and other large programs are not skipped.
QUICK ?= 1
check: all unit-tests
	$(BUILD)/unit-tests
	scripts/conform $(BUILD)/tmrender $(wildcard testdata/*/cases.tsv)
	MAKEFLAGS= TMRENDER=$(BUILD)/tmrender TMRENDER_QUICK=$(QUICK) \
		bats --jobs "$$(getconf _NPROCESSORS_ONLN)" --no-parallelize-within-files tests/cli

check-packages:
	@missing=; \
	command -v $(PKG_CONFIG) >/dev/null || missing=" pkg-config"; \
	for pair in $(LINKED) $(UNLINKED); do \
		$(PKG_CONFIG) --exists "$${pair%:*}" 2>/dev/null || missing="$$missing $${pair#*:}"; \
	done; \
	$(CC) $(LIBRARY_CFLAGS) $(CPPFLAGS) -E -include $(call names,$(GIFLIB)) - </dev/null \
		>/dev/null 2>&1 || missing="$$missing $(call packages,$(GIFLIB))"; \
	for pair in $(EMBEDDED); do \
		test -f "$${pair%:*}" || missing="$${missing% $${pair#*:}} $${pair#*:}"; \
	done; \
	test -z "$$missing" || { \
		echo "Missing packages (by their Debian names):$$missing" >&2; \
		echo "Install them, or run scripts/quickstart." >&2; \
		exit 1; \
	}

print-packages:
	@echo pkg-config $(sort $(call packages,$(LINKED) $(GIFLIB) $(UNLINKED) $(EMBEDDED)))

print-cflags:
	@printf '%s\n' $(PROJECT_CFLAGS)

# $(call each_installed,FUNCTION) calls it with each file's mode, source and destination.
define each_installed
$(call $(1),755,$(BUILD)/tmrender,$(PREFIX)/bin/tmrender)
$(call $(1),644,$(BUILD)/tmrender.1,$(PREFIX)/share/man/man1/tmrender.1)
$(call $(1),644,completions/tmrender.bash,$(PREFIX)/share/bash-completion/completions/tmrender)
$(call $(1),644,completions/tmrender.zsh,$(ZSH_COMPLETION_DIR)/_tmrender)
$(call $(1),644,completions/tmrender.fish,$(PREFIX)/share/fish/vendor_completions.d/tmrender.fish)
$(call $(1),644,LICENSE,$(PREFIX)/share/doc/tmrender/copyright)
$(call $(1),644,$(DEJAVU_LICENSE),$(PREFIX)/share/doc/tmrender/copyright.DejaVu)
$(call $(1),644,$(LEAFLET_LICENSE),$(PREFIX)/share/doc/tmrender/copyright.Leaflet)
endef
install_file = install -D -m $(1) "$(2)" "$(DESTDIR)$(3)"
remove_file = rm -f "$(DESTDIR)$(3)"

$(BUILD)/tmrender.1: man/tmrender.1 Makefile
	@mkdir -p $(@D)
	sed '/^\.TH /s/"tmrender[^"]*"/"tmrender $(VERSION)"/' $< >$@

install: all
	$(call each_installed,install_file)

uninstall:
	$(call each_installed,remove_file)
	rmdir "$(DESTDIR)$(PREFIX)/share/doc/tmrender" 2>/dev/null || true

# The last commit, and the same bytes each time.
dist:
	@test -e .git || { echo "make dist needs a git checkout." >&2; exit 1; }
	@mkdir -p $(BUILD)
	git -c tar.umask=022 archive --prefix=tmrender-$(VERSION)/ \
		--output=$(BUILD)/tmrender-$(VERSION).tar.gz HEAD

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/tmrender PREFIX=/usr \
		ZSH_COMPLETION_DIR=/usr/share/zsh/vendor-completions
	packaging/make-deb $(VERSION) $(BUILD)/deb $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)
-include tests/fuzz/fuzz.mk
