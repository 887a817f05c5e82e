"""How a component is declared, found and built, and the abilities that it may offer."""
