# It needs nothing of the runtime, so code that runs in a checked process takes these objects too.
clarion_add_part(base SOURCES store.cpp)
