# Tests, checks and benchmarks. The top Makefile includes this.

FLAGS.tests := -fPIE -Icli -Ilib -Itests/lib -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64

LIB_TESTS := $(addprefix $(BUILD)/tests/,kernel arithmetic choice)

$(LIB_TESTS): $(BUILD)/tests/%: $(call objects,tests/lib/%.c tests/lib/oracle.c) \
		$(BUILD)/libcastagnoli.a
	@mkdir -p $(@D)
	$(link)
