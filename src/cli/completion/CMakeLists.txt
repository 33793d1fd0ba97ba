foreach(shell IN ITEMS bash zsh fish)
    file(READ clarion.${shell} ${shell}_script)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS clarion.${shell})
endforeach()
configure_file(scripts.hpp.in completion_scripts.hpp @ONLY)
target_include_directories(clarion_cli SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

clarion_install(FILES clarion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME clarion)
clarion_install(FILES clarion.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Under /usr, Debian's zsh looks only in the second.
foreach(folder IN ITEMS site-functions vendor-completions)
    clarion_install(FILES clarion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _clarion)
endforeach()
