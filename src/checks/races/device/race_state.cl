// What the race check keeps for each work-item. Epochs are one less than a stamp has them.
#define __CLARION_ITEM_MEMBERS                             \
    uint local_epoch, global_epoch;                        \
    uint local_turn, global_turn;                          \
    uint step;                                             \
    uint open_event; /* Its place in the log, plus one. */ \
    uint has_release_fence;                                \
    ulong last_suspect;
