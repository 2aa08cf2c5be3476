# `make` builds build/tmrender and `make check` tests it. Neither installs anything.

VERSION := 0.3.0

PREFIX ?= /usr/local
ZSH_COMPLETION_DIR ?= $(PREFIX)/share/zsh/site-functions
BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
# What to build for: linux, macos or windows. STATIC=1 is for scripts/release.
HOST_SYSTEM := $(if $(filter Darwin,$(shell uname -s)),macos,linux)
SYSTEM ?= $(HOST_SYSTEM)
WINDRES ?= x86_64-w64-mingw32-windres

ifeq ($(HOST_SYSTEM),macos)
# Homebrew has neither stb nor Leaflet, so scripts/quickstart fetches them into DOWNLOADS.
DOWNLOADS := build/downloads
USES_HOMEBREW := 1
BREW_PREFIX := $(shell brew --prefix 2>/dev/null)
DEJAVU_DIR ?= $(HOME)/Library/Fonts
DEJAVU_LICENSE ?= $(lastword $(wildcard $(BREW_PREFIX)/Caskroom/font-dejavu/*/*/LICENSE))
LEAFLET_DIR ?= $(DOWNLOADS)/leaflet
LEAFLET_LICENSE ?= $(LEAFLET_DIR)/LICENSE
HOST_CFLAGS := -I$(DOWNLOADS)/stb -I$(BREW_PREFIX)/include
HOST_LDFLAGS := -L$(BREW_PREFIX)/lib
endif

# Where DejaVuSans.ttf and its three other styles are. They are built into the program.
DEJAVU_DIR ?= /usr/share/fonts/truetype/dejavu
# Where leaflet.min.js and leaflet.css are. They are built in too, for the viewer of pyramids.
LEAFLET_DIR ?= /usr/share/javascript/leaflet
# Their licences, which are installed with the program.
DEJAVU_LICENSE ?= /usr/share/doc/fonts-dejavu-core/copyright
LEAFLET_LICENSE ?= /usr/share/doc/libjs-leaflet/copyright

# Each library as its pkg-config name, its Debian package and its Homebrew formula. A dash stands
# for what macOS has itself, or what scripts/quickstart fetches.
LINKED := yajl:libyajl-dev:yajl \
	libdeflate:libdeflate-dev:libdeflate zlib:zlib1g-dev:- \
	libwebp:libwebp-dev:webp libwebpdemux:libwebp-dev:webp libutf8proc:libutf8proc-dev:utf8proc \
	libpng:libpng-dev:libpng libjpeg:libjpeg-dev:jpeg-turbo
ON_DEMAND := libxml-2.0:libxml2-dev:- raqm:libraqm-dev:libraqm \
	fontconfig:libfontconfig-dev:fontconfig freetype2:libfreetype-dev:freetype \
	libpcre2-8:libpcre2-dev:pcre2 libzstd:libzstd-dev:zstd
# Only their headers are used here, since they are compiled in.
UNLINKED := libxxhash:libxxhash-dev:xxhash $(if $(USES_HOMEBREW),,stb:libstb-dev:-)
# giflib has no pkg-config file on Debian 12, so it is found by its header.
GIFLIB := gif_lib.h:libgif-dev:giflib
EMBEDDED := $(addprefix $(DEJAVU_DIR)/,\
	$(addsuffix .ttf:fonts-dejavu-core:font-dejavu,DejaVuSans DejaVuSans-Bold) \
	$(addsuffix .ttf:fonts-dejavu-extra:font-dejavu,DejaVuSans-Oblique DejaVuSans-BoldOblique)) \
	$(addprefix $(LEAFLET_DIR)/,leaflet.min.js:libjs-leaflet:- leaflet.css:libjs-leaflet:-)
TEST_LIBRARIES := cmocka

names = $(foreach pair,$(1),$(firstword $(subst :, ,$(pair))))
PACKAGE_FIELD := $(if $(USES_HOMEBREW),3,2)
packages = $(filter-out -,$(foreach pair,$(1),$(word $(PACKAGE_FIELD),$(subst :, ,$(pair)))))

# The folders of src/platform that each system takes.
PLATFORM_linux := linux posix
PLATFORM_macos := macos posix
PLATFORM_windows := windows
PLATFORM_FOLDERS := $(addprefix src/platform/,$(PLATFORM_$(SYSTEM)))
# A static program needs the linker's help to stand in front of malloc().
ifneq ($(filter 1-linux 1-windows,$(STATIC)-$(SYSTEM)),)
SYSTEM_LIBRARIES := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
endif
# Only the usual build on Linux loads libraries on demand.
ifeq ($(STATIC)-$(SYSTEM),-linux)
UNLINKED += $(ON_DEMAND)
SYSTEM_LIBRARIES += -ldl
else
LINKED += $(ON_DEMAND)
SYSTEM_CFLAGS := -DTMRENDER_LOADS_NO_LIBRARIES
endif
# iconv() is in the C library on Linux. The releases bring their own.
ifeq ($(STATIC),1)
LINKED += iconv:-:-
else ifeq ($(SYSTEM),macos)
SYSTEM_LIBRARIES += -liconv
endif
ifeq ($(SYSTEM),windows)
EXE := .exe
RESOURCES := $(BUILD)/resources.o
SYSTEM_CFLAGS += -D_WIN32_WINNT=0x0A00 -D__USE_MINGW_ANSI_STDIO=1
SYSTEM_LIBRARIES += -municode
# MinGW's isfinite() draws this warning wherever it is used.
SYSTEM_WARNINGS := -Wno-float-conversion
else ifeq ($(SYSTEM),macos)
# Newer releases of clang object to an enum's constant in a sum of doubles.
SYSTEM_WARNINGS := -Wno-enum-float-conversion
endif

LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,\
	$(shell $(PKG_CONFIG) --cflags $(call names,$(LINKED) $(UNLINKED)) 2>/dev/null) $(HOST_CFLAGS))
LIBRARIES := $(shell $(PKG_CONFIG) --libs $(call names,$(LINKED)) 2>/dev/null) \
	$(HOST_LDFLAGS) -lgif -lm $(SYSTEM_LIBRARIES)

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wvla $(SYSTEM_WARNINGS)
# Pixels must not depend on the processor, so no multiplication is fused with an addition.
# Symbols are hidden so that none takes the place of a library's own of the same name.
PROJECT_CFLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DDEJAVU_DIR='"$(DEJAVU_DIR)"' \
	-DLEAFLET_DIR='"$(LEAFLET_DIR)"' -DTMRENDER_VERSION='"$(VERSION)"' -Isrc $(LIBRARY_CFLAGS) \
	$(SYSTEM_CFLAGS) -pthread -ffp-contract=off -fno-math-errno -fvisibility=hidden $(WARNINGS)

# These come before the caller's flags, which can therefore undo them.
HARDENING_CFLAGS := -fPIE -fstack-protector-strong
ifeq ($(SYSTEM),linux)
HARDENING_CFLAGS += -fstack-clash-protection
HARDENING_LDFLAGS := -pie -Wl,-z,relro,-z,now,-z,noexecstack
endif
# Fortifying needs the optimiser and hides calls from the sanitizers. A level that the caller or
# the compiler has chosen stands.
MACROS := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E - </dev/null 2>/dev/null)
ifeq ($(filter __OPTIMIZE__ _FORTIFY_SOURCE -fsanitize=%,$(MACROS) $(CFLAGS)),__OPTIMIZE__)
HARDENING_CFLAGS += -D_FORTIFY_SOURCE=2
endif

SOURCES := $(filter-out src/platform/%,$(wildcard src/*/*.c src/*/*/*.c src/*/*/*/*.c)) \
	$(wildcard $(addsuffix /*.c,src/platform $(PLATFORM_FOLDERS)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CORE_OBJECTS := $(filter-out $(BUILD)/src/cli/% %_allocator.o,$(OBJECTS))
MANUAL := $(notdir $(wildcard man/*.[17]))
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))

.PHONY: all check check-units check-conformance check-commands unit-tests fault-libraries \
	install uninstall dist deb clean check-packages print-packages print-sources print-cflags
.DELETE_ON_ERROR:

all: $(BUILD)/tmrender$(EXE) $(MANUAL:%=$(BUILD)/%)
unit-tests: $(BUILD)/unit-tests
fault-libraries: $(BUILD)/fail_allocations.so $(BUILD)/fail_calls.so

$(BUILD)/tmrender$(EXE): $(OBJECTS) $(RESOURCES)
	$(CC) $(CFLAGS) -pthread $(HARDENING_LDFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(BUILD)/unit-tests: $(TEST_OBJECTS) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) -pthread $(HARDENING_LDFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) \
		$(shell $(PKG_CONFIG) --libs $(TEST_LIBRARIES)) $(LDLIBS)

$(BUILD)/%.o: %.c Makefile | check-packages
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(PROJECT_CFLAGS) $(HARDENING_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/resources.o: src/platform/windows/resources.rc src/platform/windows/tmrender.manifest
	@mkdir -p $(@D)
	$(WINDRES) $< $@

# Preloaded by tests, so the program's flags, with their sanitizers, do not apply.
$(BUILD)/fail_%.so: tests/faults/fail_%.c tests/faults/countdown.h Makefile
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) -fvisibility=default -shared -fPIC -o $@ $< -ldl

# The pages' own parts, which EMBED() builds in.
page_parts = $(wildcard $(addprefix $(1)/*.,html css js))
$(BUILD)/src/review/report/report.o: $(call page_parts,src/review/report/page)
$(BUILD)/src/webmap/pages.o: $(call page_parts,src/webmap/viewer)

# stb lets signed arithmetic wrap.
$(BUILD)/src/codec/stb.o: PROJECT_CFLAGS += -fwrapv

# With QUICK=0, the tests that need browsers and other large programs are not skipped.
QUICK ?= 1
check: check-units check-conformance check-commands

check-units: unit-tests
	$(BUILD)/unit-tests

check-conformance: all
	scripts/conform $(BUILD)/tmrender $(wildcard testdata/*/cases.tsv)

check-commands: all
	MAKEFLAGS= TMRENDER=$(BUILD)/tmrender TMRENDER_QUICK=$(QUICK) \
		bats --jobs "$$(getconf _NPROCESSORS_ONLN)" --no-parallelize-within-files tests/cli

# $(call require,TEST,PAIR) is shell code that notes the pair's package if the test fails.
require = $(1) >/dev/null 2>&1 || missing="$$missing $(or $(call packages,$(2)),$(call names,$(2)))";

check-packages:
	@missing=; \
	$(call require,command -v $(PKG_CONFIG),pkg-config:pkg-config:pkgconf) \
	$(foreach pair,$(LINKED) $(UNLINKED),\
		$(call require,$(PKG_CONFIG) --exists $(call names,$(pair)),$(pair))) \
	$(call require,$(CC) $(LIBRARY_CFLAGS) $(CPPFLAGS) -E -include gif_lib.h -xc - </dev/null,$(GIFLIB)) \
	$(foreach pair,$(EMBEDDED),$(call require,test -f "$(call names,$(pair))",$(pair))) \
	test -z "$$missing" || { \
		echo "Missing packages (by their $(if $(USES_HOMEBREW),Homebrew,Debian) names):" \
			$$(printf '%s\n' $$missing | uniq) >&2; \
		echo "Install them, or run scripts/quickstart." >&2; \
		exit 1; \
	}

print-packages:
	@echo $(sort $(call packages,\
		pkg-config:pkg-config:pkgconf $(LINKED) $(GIFLIB) $(UNLINKED) $(EMBEDDED)))

print-sources:
	@printf '%s\n' $(SOURCES)

print-cflags:
	@printf '%s\n' $(PROJECT_CFLAGS)

# $(call each_installed,FUNCTION) calls it with each file's mode, source and destination.
define each_installed
$(call $(1),755,$(BUILD)/tmrender,$(PREFIX)/bin/tmrender)
$(foreach page,$(MANUAL),
$(call $(1),644,$(BUILD)/$(page),$(PREFIX)/share/man/man$(subst .,,$(suffix $(page)))/$(page)))
$(call $(1),644,completions/tmrender.bash,$(PREFIX)/share/bash-completion/completions/tmrender)
$(call $(1),644,completions/tmrender.zsh,$(ZSH_COMPLETION_DIR)/_tmrender)
$(call $(1),644,completions/tmrender.fish,$(PREFIX)/share/fish/vendor_completions.d/tmrender.fish)
$(call $(1),644,packaging/tiled/tmrender.js,$(PREFIX)/share/tmrender/tmrender.js)
$(call $(1),644,LICENSE,$(PREFIX)/share/doc/tmrender/copyright)
$(call $(1),644,$(DEJAVU_LICENSE),$(PREFIX)/share/doc/tmrender/copyright.DejaVu)
$(call $(1),644,$(LEAFLET_LICENSE),$(PREFIX)/share/doc/tmrender/copyright.Leaflet)
endef
install_file = umask 022 && mkdir -p "$$(dirname "$(DESTDIR)$(3)")" && \
	install -m $(1) "$(2)" "$(DESTDIR)$(3)"
remove_file = rm -f "$(DESTDIR)$(3)"

$(MANUAL:%=$(BUILD)/%): $(BUILD)/%: man/% Makefile
	@mkdir -p $(@D)
	sed '/^\.TH /s/"tmrender[^"]*"/"tmrender $(VERSION)"/' $< >$@

install: all
	$(call each_installed,install_file)

uninstall:
	$(call each_installed,remove_file)
	rmdir "$(DESTDIR)$(PREFIX)/share/tmrender" "$(DESTDIR)$(PREFIX)/share/doc/tmrender" 2>/dev/null || true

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
