title: Widrow's memistor, copper plated on a pencil lead
source: "Accounts of Widrow's memistor (second-hand). They say thousands of levels; 4,000, and no noise, are assumed"
up: {states: 4000}
down: {states: 4000}
on_ohms: 1
on_off: 100
