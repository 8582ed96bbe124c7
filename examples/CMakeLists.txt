pugmark_program(panther panther/main.cpp)
pugmark_program(tuna tuna/main.cpp)
pugmark_program(whale whale.cpp)
pugmark_program(own_policies own_policies.cpp)
