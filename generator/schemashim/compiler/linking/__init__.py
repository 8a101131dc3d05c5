"""One frozen description of each adapter, which the code, the notes and the codemod all read."""
