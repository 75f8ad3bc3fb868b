"""The console in a notebook's cell.

The page asks for each frame, and sends its events with the request. It is never more than two answers behind. So the
kernel needs no thread or timer, a slow network only lowers the frame rate, and a console at rest costs nothing.

widget.js     the page: it collects events and paints tiles
messages.py   a request from the page, checked and turned into pygame's events
stream.py     one frame for each request
tiles.py      the parts of a frame that have changed, as pictures
widget.py     the anywidget, and the still picture that a saved notebook keeps
kernel.py     the open consoles, and how they take turns with cells
"""
