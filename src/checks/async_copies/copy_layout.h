// What the device tells the host about async copies. Both OpenCL C and C++ read this file.

#define __CLARION_MOST_COPIES 32

// An event is 0, or unset, or else:  | 63..32                     | 31..0                 |
//                                    | site of its first copy + 1 | a serial number from 1 |
#define __CLARION_UNSET_EVENT 0xffffffffffffffffUL

// A fault's `other` holds one of these in its lower half, and a copy's site plus one in its upper.
enum {
    __CLARION_USES_DESTINATION,
    __CLARION_WRITES_SOURCE,
    __CLARION_EVENT_IS_UNSET,
    __CLARION_EVENT_IS_RELEASED,
    __CLARION_LIST_IS_SHORT,
    __CLARION_STRIDE_IS_ZERO,
    __CLARION_ARGUMENTS_DIFFER  // The upper half is the other work-item.
};
