// Macros that the reduction kernels apply to each value of a state, through STATES(X). COMPUTE
// leaves an element's state in b0, b1 and so on; COMBINE merges that into a0, a1 and so on.

#define STATE_ARGUMENT(i, T, identity) , global T *state##i
#define REDUCTION_ARGUMENTS OPERAND_ARGUMENTS STATES(STATE_ARGUMENT)
#define NAME_STATE(i, T, identity) , state##i
#define START_STATE(i, T, identity) WIDE(T) a##i = identity, b##i;
