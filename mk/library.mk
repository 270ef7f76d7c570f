# The libraries and the command. Needs only a C compiler, ar and make.

SONAME := librung.so.0

# Those of the given flags that the compiler takes without complaint.
compiler_takes = $(foreach flag,$(1),$(shell $(CC) $(CFLAGS) -Werror $(flag) -S -o /dev/null \
	lib/version.c >/dev/null 2>&1 && echo '$(flag)'))

# lib/kernels.h decides which back ends the target can have. CompCert takes -dM only through -Wp.
macros_with = $(shell $(CC) $(CPPFLAGS) $(CFLAGS) $(1) -E lib/kernels.h 2>/dev/null)
PASSED_ON_DM := -Wp,-dM
TARGET_MACROS := $(or $(call macros_with,-dM),$(call macros_with,$(PASSED_ON_DM)))
target_has = $(filter $(1),$(TARGET_MACROS))

HARDENING := $(call compiler_takes,-fstack-protector-strong -fno-plt \
	$(if $(call target_has,__x86_64__),-fcf-protection=full) \
	$(if $(call target_has,__aarch64__),-mbranch-protection=standard))
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wstrict-prototypes \
	-Wmissing-prototypes
DIALECT := -fvisibility=hidden $(WARNINGS)
ifneq ($(call target_has,__COMPCERT__),)
# CompCert has no visibility. Only the command passes structs by value.
DIALECT := -Wall -fstruct-passing
endif
PRODUCTS := librung.a librung.so rung
ifneq ($(call target_has,_WIN32),)
# The command needs POSIX, and CMakeLists.txt builds the DLL. MinGW's stack protector would make
# every program link one more library.
PRODUCTS := librung.a
HARDENING :=
endif
ALL_CFLAGS := -std=c99 -Ilib -fPIC $(DIALECT) $(HARDENING) $(CPPFLAGS) $(CFLAGS)

ifneq ($(call target_has,__ELF__),)
# Lazy binding would also save the vector registers, and so secrets, deep in the stack.
ELF_LDFLAGS := -Wl,-z,relro,-z,now,-z,noexecstack
COMMAND_LDFLAGS := $(if $(filter -static%,$(LDFLAGS)),,-pie)
# The library needs no start-up code, and Debian 12's has no CET or BTI note: linking it in would
# turn that protection off for every program that loads the library.
SHARED_LDFLAGS := -nostartfiles -Wl,-soname,$(SONAME),-Bsymbolic-functions,-z,text
endif

KERNEL_SOURCES := $(wildcard extracted/c/*_portable32.c) \
	$(if $(call target_has,RUNG_HAVE_PORTABLE64),$(wildcard extracted/c/*_portable64.c)) \
	$(if $(call target_has,RUNG_HAVE_AVX2),$(wildcard extracted/x86_64/*.S)) \
	$(if $(call target_has,RUNG_HAVE_NEON_AARCH64),$(wildcard extracted/aarch64/*.S)) \
	$(if $(call target_has,RUNG_HAVE_NEON_ARMV7),$(wildcard extracted/armv7/*.S))

objects_of = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(sort $(1))))
LIBRARY_OBJECTS := $(call objects_of,$(wildcard lib/*.c) $(KERNEL_SOURCES))
COMMAND_OBJECTS := $(call objects_of,$(wildcard lib/command/*.c))

CLEAN += obj settings librung.a librung.so $(SONAME) rung

.PHONY: all demo

all: $(addprefix $(BUILD)/,$(PRODUCTS)) ## build the libraries and the command

# Every object depends on this record, which is rewritten only when a setting has changed.
SETTINGS := $(strip $(CC) $(ALL_CFLAGS) / $(ASFLAGS) / $(LDFLAGS) $(LDLIBS) / $(AR) / \
	$(notdir $(LIBRARY_OBJECTS) $(COMMAND_OBJECTS)))
ifneq ($(SETTINGS),$(shell cat $(BUILD)/settings 2>/dev/null))
.PHONY: $(BUILD)/settings
endif
$(BUILD)/settings: mk/library.mk
	@mkdir -p $(@D)
	@printf '%s\n' $(call quote,$(SETTINGS)) >$@

# Shows a short line for each step, or with V=1 the command itself.
step = $(if $(filter 1,$(V)),,@printf '  %-3s %s\n' $(1) $@;) mkdir -p $(@D) &&

$(BUILD)/obj/%.o: %.c $(BUILD)/settings
	$(call step,CC) $(CC) $(ALL_CFLAGS) -MMD -MP -MF $(@:.o=.d) -MT $@ -c -o $@ $<

$(BUILD)/obj/%.o: %.S $(BUILD)/settings
	$(call step,AS) $(CC) $(CPPFLAGS) $(CFLAGS) $(ASFLAGS) -c -o $@ $<

$(BUILD)/librung.a: $(LIBRARY_OBJECTS)
	$(call step,AR) rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/librung.so: $(LIBRARY_OBJECTS)
	$(call step,LD) $(CC) $(CFLAGS) -shared $(SHARED_LDFLAGS) $(ELF_LDFLAGS) \
		$(filter-out -static%,$(LDFLAGS)) -o $@ $^ $(LDLIBS)
	@ln -sf librung.so $(BUILD)/$(SONAME)

$(BUILD)/rung: $(COMMAND_OBJECTS) $(BUILD)/librung.a
	$(call step,LD) $(CC) $(CFLAGS) $(COMMAND_LDFLAGS) $(ELF_LDFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

-include $(LIBRARY_OBJECTS:.o=.d) $(COMMAND_OBJECTS:.o=.d)

demo: all ## run a key exchange on each curve, and sign a message
	@sh tools/demo.sh $(BUILD)/rung
