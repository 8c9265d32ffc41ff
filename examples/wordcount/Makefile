# Builds a program of C and C++ with ir-opt as the optimizer: clang emits bitcode, ir-opt optimizes it, llc compiles it.
#
#   make        optimizes each file alone, into build/wordcount
#   make whole  optimizes all files as one, into build/wordcount-whole

IR_OPT    ?= ir-opt
CLANG     ?= clang-22
LLC       ?= llc-22
LLVM_LINK ?= llvm-link-22
LEVEL     ?= O2
BUILD     ?= build

# Clang annotates its output for the optimizer as the level says, but runs none of LLVM's passes.
FRONT = -$(LEVEL) -g -fPIC -Xclang -disable-llvm-passes -emit-llvm -c
PARTS = $(BUILD)/main $(BUILD)/words

.PHONY: all whole clean
.SECONDARY:

all: $(BUILD)/wordcount
whole: $(BUILD)/wordcount-whole

$(BUILD)/%.bc: src/%.c src/words.h | $(BUILD)
	$(CLANG) $(FRONT) $< -o $@

$(BUILD)/%.bc: src/%.cpp src/words.h | $(BUILD)
	$(CLANG) $(FRONT) $< -o $@

$(BUILD)/%.opt.bc: $(BUILD)/%.bc
	$(IR_OPT) -$(LEVEL) $< -o $@

$(BUILD)/linked.bc: $(PARTS:=.opt.bc)
	$(LLVM_LINK) $^ -o $@

# Only main is called from outside, so all else may be inlined across files and then dropped.
$(BUILD)/whole.opt.bc: $(BUILD)/linked.bc
	$(IR_OPT) -passes='internalize<preserve-gv=main>,lto<$(LEVEL)>' $< -o $@

$(BUILD)/%.o: $(BUILD)/%.opt.bc
	$(LLC) -relocation-model=pic -filetype=obj $< -o $@

$(BUILD)/wordcount: $(PARTS:=.o)
$(BUILD)/wordcount-whole: $(BUILD)/whole.o
$(BUILD)/wordcount $(BUILD)/wordcount-whole:
	$(CLANG) --driver-mode=g++ $^ -o $@

$(BUILD):
	mkdir -p $@

clean:
	rm -rf $(BUILD)
