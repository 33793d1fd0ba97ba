add_test(NAME layout COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST layout PROPERTY ENVIRONMENT CLARION_PROGRAM=$<TARGET_FILE:clarion_cli>
    CLARION_LAYER=$<TARGET_FILE:clarion_layer> CLARION_SHIM=$<TARGET_FILE:clarion_shim>)
