namespace clarion {}
