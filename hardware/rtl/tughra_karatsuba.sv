// A signed product from 3^Levels DSP blocks. It takes three cycles, or four if Deep, and Levels is at most 2.
//
// With a = a1 * 2^n + a0, the middle term a0 * b1 + a1 * b0 is a0 * b0 + a1 * b1 + (a0 - a1)(b1 - b0).
module tughra_karatsuba #(
    parameter int Width  = 67,
    parameter int Levels = 2,
    parameter bit Deep   = 1
) (
    input  logic                      clk_i,
    input  logic signed [  Width-1:0] a_i,
    input  logic signed [  Width-1:0] b_i,
    output logic signed [2*Width-1:0] product_o
);

  if (Levels == 0) begin : gen_leaf
    tughra_dsp_product #(.Width(Width)) u_product (.*);

  end else begin : gen_split
    localparam int Cut = (Width - 1) / 2;
    // The low part is unsigned, so as a signed number it takes one more bit.
    localparam int LowBits = Cut + 1;
    localparam int HighBits = Width - Cut;
    localparam int MiddleBits = HighBits + 1;
    localparam int CrossBits = Width + 1;
    localparam int UpperBits = 2 * Width - Cut;

    logic signed [LowBits-1:0] a_low, b_low;
    logic signed [HighBits-1:0] a_high, b_high;
    assign a_low  = {1'b0, a_i[Cut-1:0]};
    assign b_low  = {1'b0, b_i[Cut-1:0]};
    assign a_high = a_i[Width-1:Cut];
    assign b_high = b_i[Width-1:Cut];

    logic signed [2*LowBits-1:0] low;
    logic signed [2*HighBits-1:0] high;
    logic signed [2*MiddleBits-1:0] middle;

    tughra_karatsuba #(.Width(LowBits), .Levels(Levels - 1), .Deep(Deep)) u_low (
        .clk_i, .a_i(a_low), .b_i(b_low), .product_o(low)
    );
    tughra_karatsuba #(.Width(HighBits), .Levels(Levels - 1), .Deep(Deep)) u_high (
        .clk_i, .a_i(a_high), .b_i(b_high), .product_o(high)
    );
    tughra_karatsuba #(.Width(MiddleBits), .Levels(Levels - 1), .Deep(Deep)) u_middle (
        .clk_i,
        .a_i(MiddleBits'(a_low) - MiddleBits'(a_high)),
        .b_i(MiddleBits'(b_high) - MiddleBits'(b_low)),
        .product_o(middle)
    );

    // The middle term is narrower than the product that it comes from, whose top bits cancel.
    logic unused_middle;
    assign unused_middle = ^middle[2*MiddleBits-1:CrossBits];

    logic signed [CrossBits-1:0] cross_term;
    logic [UpperBits-1:0] upper;
    assign cross_term = CrossBits'(low) + CrossBits'(high) + CrossBits'(middle);
    assign upper = {high, low[2*Cut-1:Cut]} + UpperBits'(cross_term);

    tughra_stage #(.Width(2 * Width), .Present(Deep || Levels == 2)) u_product (
        .clk_i, .data_i({upper, low[Cut-1:0]}), .data_o(product_o)
    );
  end

endmodule
