"""A campaign's own named rules: the editor, the file that carries them, and the rules that a form can offer."""
