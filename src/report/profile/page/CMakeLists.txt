# page.html gets the styles and the scripts, in this order, and becomes a string in profile_page.hpp.
set(style_files theme.css page.css)
set(script_files data.js format.js dom.js summary.js advice.js table.js tables.js source.js
    slices.js painter.js details.js timeline.js main.js)

foreach(kind IN ITEMS style script)
    set(${kind} "")
    foreach(file IN LISTS ${kind}_files)
        file(READ ${file} text)
        string(APPEND ${kind} "${text}")
    endforeach()
endforeach()
file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)
configure_file(page.hpp.in profile_page.hpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html ${style_files} ${script_files})
target_include_directories(clarion_profile_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
