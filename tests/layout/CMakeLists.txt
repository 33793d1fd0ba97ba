clarion_add_pytest(layout . ENVIRONMENT CLARION_PROGRAM=$<TARGET_FILE:clarion_cli>
    CLARION_LAYER=$<TARGET_FILE:clarion_layer> CLARION_SHIM=$<TARGET_FILE:clarion_shim>)
