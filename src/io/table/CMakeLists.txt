# Rows and cells of any table; in csv/, tables as text; in points/, finding the places and values in one.
target_sources(clarion_io PRIVATE
    bad_rows.cpp cell.cpp column_lookup.cpp missing_codes.cpp row_filter.cpp table.cpp text.cpp
    csv/csv.cpp csv/csv_table.cpp csv/csv_writer.cpp csv/layout.cpp csv/summary_rows.cpp
    points/axis_name.cpp points/columns.cpp points/feature_table.cpp points/point_format.cpp points/points.cpp
    points/repeated_places.cpp points/target_columns.cpp)
