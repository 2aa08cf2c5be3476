# The libFuzzer targets. scripts/fuzz chooses their compiler and flags.

FUZZ_SECONDS ?= 60
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))
FUZZ_HARNESS := $(BUILD)/tests/fuzz/harness.o $(BUILD)/tests/fuzz/mutator.o
FUZZ_PROGRAMS := $(patsubst $(BUILD)/tests/fuzz/%.o,$(BUILD)/fuzz-%,\
	$(filter-out $(FUZZ_HARNESS),$(FUZZ_OBJECTS)))

.PHONY: fuzz fuzz-programs

fuzz:
	scripts/fuzz --seconds $(FUZZ_SECONDS)

fuzz-programs: $(FUZZ_PROGRAMS)

$(FUZZ_PROGRAMS): $(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(FUZZ_HARNESS) \
		$(filter-out %/cli/main.o,$(OBJECTS))
	$(CC) $(CFLAGS) -fsanitize=fuzzer -pthread $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(LDLIBS)

-include $(FUZZ_OBJECTS:.o=.d)
