"""Writers draw a document. They know its block types and no statistics."""
