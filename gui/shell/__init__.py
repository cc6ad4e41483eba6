"""What surrounds the pages: side bar, strip, menus and the welcome."""
