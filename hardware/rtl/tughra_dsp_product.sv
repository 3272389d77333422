// A signed product of up to 25 bits by as many, in one DSP block and two cycles.
//
// The block multiplies 25 bits by 18. Any bits of b below its top 18 are multiplied in logic, and join through the
// block's adder: Karatsuba's differences make some factors one or two bits too wide.
module tughra_dsp_product #(
    parameter int Width = 18
) (
    input  logic                      clk_i,
    input  logic signed [  Width-1:0] a_i,
    input  logic signed [  Width-1:0] b_i,
    output logic signed [2*Width-1:0] product_o
);

  localparam int NarrowPort = 18;
  localparam int Extra = Width > NarrowPort ? Width - NarrowPort : 0;

  logic signed [Width-1:0] a_q;
  logic signed [Width-Extra-1:0] b_q;
  always_ff @(posedge clk_i) begin
    a_q <= a_i;
    b_q <= b_i[Width-1:Extra];
  end

  if (Extra == 0) begin : gen_fits
    always_ff @(posedge clk_i) product_o <= a_q * b_q;

  end else begin : gen_too_wide
    localparam int PartBits = Width + Extra;
    localparam int UpperBits = 2 * Width - Extra;

    logic signed [PartBits-1:0] part, part_q;
    always_comb begin
      part = '0;
      for (int i = 0; i < Extra; i++) part += (PartBits'(a_i) & {PartBits{b_i[i]}}) << i;
    end

    logic signed [UpperBits-1:0] upper_q;
    logic [Extra-1:0] lower_q;
    always_ff @(posedge clk_i) begin
      part_q  <= part;
      upper_q <= a_q * b_q + UpperBits'(signed'(part_q[PartBits-1:Extra]));
      lower_q <= part_q[Extra-1:0];
    end
    assign product_o = {upper_q, lower_q};
  end

endmodule
