"""The checker's errors, by category, as patterns."""

ARITHMETIC = "has the wrong value|has the wrong weight|high bits of an operand are lost"
STEP_COUNT = "the number of steps"
SECRET_BRANCH = "the branch is not decided by public values"
SECRET_ADDRESS = "the address is not a fixed offset in a buffer"
# The checker tries both values of a ladder's bit, and compares the traces.
SCALAR_BIT = "depend on a scalar bit"
OUT_OF_BOUNDS = "the access is not inside its buffer"
NOT_RESTORED = "a register is not restored"
STACK_NOT_WIPED = '"not wiped".*Region'
REGISTER_NOT_WIPED = '"not wiped".*Register'

# A route comes back to the head of a loop once more than the code does.
SHORT_LOOP = "returns too early"

# A C loop counts up, so the count is in its test.
LOOP_TEST = "a branch is not decided by its counter"
# C code with an index out of range reads `trap` of Machine/C, which is never defined.
INDEX_OUT_OF_BOUNDS = r"reads what is undefined.*\(Register 111%positive\)"
KERNEL_ARGUMENTS = "the kernel is not called with the expected arguments"

FIELD_BOUND = "may be out of range|may be too large"
FIELD_ARITHMETIC = f"is not congruent to what it should be|{FIELD_BOUND}"
ROUND_COUNT = "not decided by the operation and the count of rounds|or a count is wrong"
OVERWRITTEN = "what a write to an overlapping buffer may have changed"

# Not the checker's: the only kind that expects this cannot be written in the subset.
NOT_IN_SUBSET = "the decoder refuses the code|not in the C subset"
