// a + b + carry in one cycle. The upper half is added both ways, so that no carry runs through more than half.
module tughra_wide_adder #(
    parameter int Width = 254
) (
    input  logic [Width-1:0] a_i,
    input  logic [Width-1:0] b_i,
    input  logic             carry_i,
    output logic [Width-1:0] sum_o
);

  localparam int Low = Width / 2;
  localparam int High = Width - Low;

  logic [Low:0] low;
  logic [High-1:0] without_carry, with_carry;
  assign low = (Low + 1)'(({1'b0, a_i[Low-1:0], 1'b1} + {1'b0, b_i[Low-1:0], carry_i}) >> 1);
  assign without_carry = a_i[Width-1:Low] + b_i[Width-1:Low];
  assign with_carry = a_i[Width-1:Low] - ~b_i[Width-1:Low];
  // Given a multiplexer here, synthesis would merge the two adders and chain the carries after all.
  assign sum_o = {with_carry & {High{low[Low]}} | without_carry & {High{!low[Low]}}, low[Low-1:0]};

endmodule
