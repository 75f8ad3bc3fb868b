"""From a picture file to bright ink on a card: decoding, finding the ink, and framing the figure."""
