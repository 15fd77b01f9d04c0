"""What the table screen shows between bouts, laid out on the server as pages of SVG that always fit a 16:9 screen."""
